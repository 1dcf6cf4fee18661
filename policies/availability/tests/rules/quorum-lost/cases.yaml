Two of three masters are too many:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0, worker-1] }
    change:
      - outage: [master-0, master-1, worker-0]
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
    change:
      - outage: [master-0, worker-0]
    expect: nothing

One that is down already counts:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: { Node/master-2: { spec: { taints: [{ key: node.kubernetes.io/unreachable, effect: NoExecute }] }, status: { conditions: [{ type: Ready, status: Unknown }] } } }
    change:
      - outage: [master-0]
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: { Node/master-0: { spec: { taints: [{ key: node.kubernetes.io/unreachable, effect: NoExecute }] }, status: { conditions: [{ type: Ready, status: Unknown }] } } }
    change:
      - outage: [master-0]
    expect: nothing

A drain leaves etcd running:
  - base: healthy/standard.yaml
    steps:
      - live
    change:
      - drain: [master-0, master-1]
    expect: nothing

Deleting Machines destroys members, unless etcd's hook holds them:
  - base: healthy/standard.yaml
    steps:
      - live
    change:
      - without: Machine/shop-master-0
      - without: Machine/shop-master-1
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: { Machine/shop-master-0: { spec: { lifecycleHooks: { preDrain: [{ name: EtcdQuorumOperator }] } } } }
    change:
      - without: Machine/shop-master-0
      - without: Machine/shop-master-1
    expect: nothing

Of two nodes, the survivor goes on alone:
  - base: healthy/two-node.yaml
    steps:
      - live
    change:
      - outage: [master-0]
    expect: nothing

With only some nodes read, it is unknown:
  - base: healthy/standard.yaml
    steps:
      - without: Node/master-2
    change:
      - outage: [master-0]
    expect: nothing
