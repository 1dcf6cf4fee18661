It allows nothing at full health:
  - base: healthy/standard.yaml
    steps:
      - live
      - budget: { app: storefront, minAvailable: 2 }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - budget: { app: storefront, maxUnavailable: 0% }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - budget: { app: storefront, minAvailable: 90% }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - budget: { app: storefront, minAvailable: 1 }
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - budget: { app: storefront, maxUnavailable: 1% }
    expect: nothing

The status counts the pods of other owners:
  - base: healthy/standard.yaml
    steps:
      - live
      - budget: { app: db, minAvailable: 1, status: { expectedPods: 1, currentHealthy: 1 } }
    expect: finding

A zero during a rollout passes:
  - base: healthy/standard.yaml
    steps:
      - live
      - budget: { app: storefront, minAvailable: 1, status: { expectedPods: 1, currentHealthy: 1, disruptionsAllowed: 0 } }
    expect: nothing

Replicas that were just changed outrank the status:
  - base: healthy/standard.yaml
    steps:
      - live
      - budget: { app: storefront, minAvailable: 1, status: { expectedPods: 2 } }
      - patch: { Deployment: { metadata: { generation: 2 }, spec: { replicas: 1 } } }
    expect: finding

With no pods, or unknown replicas, it blocks nothing that is known:
  - base: healthy/standard.yaml
    steps:
      - live
      - budget: { app: db, maxUnavailable: 0 }
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - budget: { app: storefront, minAvailable: 1 }
      - patch: { Deployment: { spec: { replicas: 0 } } }
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - budget: { app: storefront, minAvailable: 1 }
      - patch: { Deployment: { spec: { replicas: null } } }
    expect: nothing

It cannot be computed:
  - base: healthy/standard.yaml
    steps:
      - live
      - budget: { app: report, maxUnavailable: 1, status: { conditions: [{ type: DisruptionAllowed, reason: SyncFailed }] } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - budget: { app: bare, maxUnavailable: 1, status: { expectedPods: 0, currentHealthy: 2 } }
    expect: finding

A DaemonSet's pods are never evicted:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: dns, nodes: [worker-0], kind: DaemonSet }
      - budget: { app: dns, maxUnavailable: 1, status: { conditions: [{ type: DisruptionAllowed, reason: SyncFailed }] } }
    expect: nothing

It overlaps another:
  - base: healthy/standard.yaml
    steps:
      - live
      - budget: { app: storefront, maxUnavailable: 1 }
      - budget: { app: storefront, name: again, minAvailable: 1 }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - budget: { app: db, maxUnavailable: 1, status: { expectedPods: 3, currentHealthy: 3 } }
      - budget: { app: db, name: again, minAvailable: 1, status: { expectedPods: 3, currentHealthy: 3 } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - budget: { app: storefront, maxUnavailable: 1 }
      - budget: { app: storefront, name: again, namespace: blog, minAvailable: 1 }
    expect: nothing

Guards, Rook and KubeVirt hold on purpose:
  - base: healthy/standard.yaml
    steps:
      - live
      - budget: { app: guard, name: etcd-guard-pdb, namespace: openshift-etcd, minAvailable: 2, status: { expectedPods: 2 } }
      - budget: { app: osd, name: rook-ceph-osd-zone-b, maxUnavailable: 0, status: { expectedPods: 2 } }
      - budget: { app: vm, name: kubevirt-disruption-budget-x7, minAvailable: 1, status: { expectedPods: 1 } }
    expect: nothing

A single node is never drained:
  - base: healthy/single-node.yaml
    steps:
      - live
      - budget: { app: db, minAvailable: 1, status: { expectedPods: 1 } }
    expect: not-run
