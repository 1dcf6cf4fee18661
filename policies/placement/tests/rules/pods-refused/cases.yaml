A whitelist that lacks every pod's own tolerations is said once, on the namespace:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Namespace/web: { metadata: { annotations: { scheduler.alpha.kubernetes.io/tolerationsWhitelist: '[{"key":"team","operator":"Exists"}]' } } }
    expect: finding

So are defaults that the whitelist lacks, and either annotation if it is no JSON list:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Namespace/web: { metadata: { annotations: { scheduler.alpha.kubernetes.io/tolerationsWhitelist: '[{"operator":"Exists","effect":"NoExecute"}]' } } }
      - patch:
          Namespace/web: { metadata: { annotations: { scheduler.alpha.kubernetes.io/defaultTolerations: '[{"key":"team","operator":"Exists"}]' } } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Namespace/web: { metadata: { annotations: { scheduler.alpha.kubernetes.io/defaultTolerations: '[{key: team}]' } } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Namespace/web: { metadata: { annotations: { scheduler.alpha.kubernetes.io/tolerationsWhitelist: '{"key":"team"}' } } }
    expect: finding

A workload's own toleration has to be allowed:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Namespace/web: { metadata: { annotations: { scheduler.alpha.kubernetes.io/tolerationsWhitelist: '[{"operator":"Exists","effect":"NoExecute"}]' } } }
      - patch:
          Deployment/storefront: { spec: { template: { spec: { tolerations: [{ key: team, operator: Equal, value: web, effect: NoSchedule }] } } } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Namespace/web: { metadata: { annotations: { scheduler.alpha.kubernetes.io/tolerationsWhitelist: '[{"operator":"Exists","effect":"NoExecute"},{"key":"team","operator":"Exists"}]' } } }
      - patch:
          Deployment/storefront: { spec: { template: { spec: { tolerations: [{ key: team, operator: Equal, value: web, effect: NoSchedule }] } } } }
    expect: nothing

So has that of memory pressure, for a pod with requests:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Namespace/web: { metadata: { annotations: { scheduler.alpha.kubernetes.io/tolerationsWhitelist: '[{"operator":"Exists","effect":"NoExecute"}]' } } }
      - patch:
          Deployment/storefront: { spec: { template: { spec: { containers: [{ resources: { requests: { cpu: 10m } } }] } } } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Namespace/web: { metadata: { annotations: { scheduler.alpha.kubernetes.io/tolerationsWhitelist: '[{"operator":"Exists","effect":"NoExecute"}]' } } }
    expect: nothing

An empty whitelist, and a template's, allow anything:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Namespace/web: { metadata: { annotations: { scheduler.alpha.kubernetes.io/tolerationsWhitelist: '[]' } } }
      - patch:
          Deployment/storefront: { spec: { template: { spec: { tolerations: [{ key: team, operator: Equal, value: web, effect: NoSchedule }] } } } }
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Namespace/web: { metadata: { annotations: { scheduler.alpha.kubernetes.io/tolerationsWhitelist: '' } } }
      - patch:
          Deployment/storefront: { spec: { template: { spec: { tolerations: [{ key: team, operator: Equal, value: web, effect: NoSchedule }] } } } }
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - patch:
          Namespace/web: { metadata: { annotations: { scheduler.alpha.kubernetes.io/tolerationsWhitelist: '${TOLERATIONS}' } } }
    expect: nothing

A DaemonSet with no node makes no pod:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Namespace/web: { metadata: { annotations: { scheduler.alpha.kubernetes.io/tolerationsWhitelist: '[{"operator":"Exists","effect":"NoExecute"}]' } } }
      - with:
          apiVersion: apps/v1
          kind: DaemonSet
          metadata: { name: fpga, namespace: web }
          spec: { template: { spec: { nodeSelector: { example.com/fpga: "true" } } } }
    expect: nothing

A RuntimeClass's tolerations have to be allowed too:
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: node.k8s.io/v1
          kind: RuntimeClass
          metadata: { name: kata }
          scheduling: { tolerations: [{ key: kata, operator: Exists }] }
      - patch:
          Namespace/web: { metadata: { annotations: { scheduler.alpha.kubernetes.io/tolerationsWhitelist: '[{"operator":"Exists","effect":"NoExecute"}]' } } }
          Deployment/storefront: { spec: { template: { spec: { runtimeClassName: kata } } } }
    expect: finding
