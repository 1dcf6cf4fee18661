The last replica has no node:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: db, nodes: [worker-0], kind: StatefulSet, claims: true }
      - volume: { claim: db-0, needs: kubernetes.io/hostname=worker-0 }
    change:
      - drain: [worker-0]
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: db, nodes: [worker-0, worker-1], kind: StatefulSet, claims: true }
      - volume: { claim: db-0, needs: kubernetes.io/hostname=worker-0 }
      - volume: { claim: db-1, needs: kubernetes.io/hostname=worker-1 }
    change:
      - drain: [worker-0]
    expect: nothing

A gap that closes by itself is a warning, which a budget prevents:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0, worker-0], spec: { volumes: [{ name: cache, emptyDir: {} }] } }
    change:
      - drain: [worker-0]
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0, worker-1] }
    change:
      - drain: [worker-0, worker-1]
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0, worker-1] }
      - budget: { app: shop, maxUnavailable: 1 }
    change:
      - drain: [worker-0, worker-1]
    expect: nothing

It is a note for the platform's single replicas:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: operator, nodes: [worker-0], namespace: openshift-dns-operator }
    change:
      - drain: [worker-0]
    expect: finding

A pod with no controller is lost, but for that of a catalog:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: debug, nodes: [worker-0], kind: Pod }
    change:
      - drain: [worker-0]
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: catalog, nodes: [worker-0], kind: Pod, namespace: openshift-marketplace }
      - patch: { Pod: { metadata: { labels: { olm.catalogSource: community } } } }
    change:
      - drain: [worker-0]
    expect: nothing

So is that of a build:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: build, nodes: [worker-0], kind: Build }
    change:
      - drain: [worker-0]
    expect: finding

Ceph does without a daemon, while half of its sort are left:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: rook-ceph-mon-0, nodes: [worker-0], spec: { nodeSelector: { kubernetes.io/hostname: worker-0 } } }
      - run: { name: rook-ceph-mon-1, nodes: [worker-1], spec: { nodeSelector: { kubernetes.io/hostname: worker-1 } } }
      - run: { name: rook-ceph-mon-2, nodes: [worker-2], spec: { nodeSelector: { kubernetes.io/hostname: worker-2 } } }
      - patch: { Pod: { metadata: { labels: { app: rook-ceph-mon } } } }
    change:
      - outage: [worker-0]
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: rook-ceph-mon-0, nodes: [worker-0], spec: { nodeSelector: { kubernetes.io/hostname: worker-0 } } }
      - run: { name: rook-ceph-mon-1, nodes: [worker-1], spec: { nodeSelector: { kubernetes.io/hostname: worker-1 } } }
      - run: { name: rook-ceph-mon-2, nodes: [worker-2], spec: { nodeSelector: { kubernetes.io/hostname: worker-2 } } }
      - patch: { Pod: { metadata: { labels: { app: rook-ceph-mon } } } }
    change:
      - outage: [worker-0, worker-1]
    expect: finding

A Job, and a workload that is down already, lose nothing:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: report, nodes: [worker-0], kind: Job }
      - run: { name: shop, nodes: [worker-0] }
      - patch: { Pod/shop-0: { status: { conditions: [{ type: Ready, status: "False" }] } } }
    change:
      - drain: [worker-0]
    expect: nothing

An outage leaves a StatefulSet down:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: db, nodes: [worker-0], kind: StatefulSet }
    change:
      - outage: [worker-0]
    expect: finding

Nothing moves while most of a small zone is down, but not all:
  - base: healthy/standard.yaml
    steps:
      - live
      - label: { worker-1: topology.kubernetes.io/zone=eu-west-1a, worker-2: topology.kubernetes.io/zone=eu-west-1a }
      - run: { name: shop, nodes: [worker-0], spec: { tolerations: [{ effect: NoSchedule, operator: Exists }] } }
    change:
      - outage: [worker-0, worker-1, worker-2]
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - label: { worker-1: topology.kubernetes.io/zone=eu-west-1a, worker-2: topology.kubernetes.io/zone=eu-west-1a }
      - run: { name: shop, nodes: [worker-0], spec: { tolerations: [{ effect: NoSchedule, operator: Exists }] } }
    change:
      - outage: [master-0, worker-0, worker-1, worker-2]
    expect: finding

A rolling update leaves no gap, and Recreate does:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: db, nodes: [worker-0] }
    change:
      - patch: { Deployment/db: { spec: { template: { spec: { nodeSelector: { topology.kubernetes.io/zone: eu-west-1b } } } } } }
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: db, nodes: [worker-0] }
      - patch: { Deployment/db: { spec: { strategy: { type: Recreate } } } }
    change:
      - patch: { Deployment/db: { spec: { template: { spec: { nodeSelector: { topology.kubernetes.io/zone: eu-west-1b } } } } } }
    expect: finding
