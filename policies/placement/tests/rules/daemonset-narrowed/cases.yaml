The default selector can narrow a DaemonSet to nothing:
  - base: healthy/infra-with-pool.yaml
    steps:
      - live
      - with: &daemons
          apiVersion: apps/v1
          kind: DaemonSet
          metadata: { name: app, namespace: web }
          spec:
            template:
              spec:
                nodeSelector: { node-role.kubernetes.io/master: "" }
                tolerations: [{ operator: Exists }]
    expect: finding

On OpenShift 4 the pods for the nodes that it shuts out stay Pending:
  - base: healthy/infra-with-pool.yaml
    steps:
      - live
      - with:
          <<: *daemons
          spec: { template: { spec: { tolerations: [{ operator: Exists }] } } }
    expect: finding

One that keeps all its nodes, or never had any, is left alone:
  - base: healthy/infra-with-pool.yaml
    steps:
      - live
      - with:
          <<: *daemons
          spec: { template: { spec: {} } }
    expect: nothing
  - base: healthy/infra-with-pool.yaml
    steps:
      - live
      - with:
          <<: *daemons
          spec: { template: { spec: { nodeSelector: { example.com/fpga: "true" } } } }
    expect: nothing

A namespace's own selector is taken to be meant:
  - base: healthy/infra-with-pool.yaml
    steps:
      - live
      - with: *daemons
      - patch:
          Namespace/web:
            metadata:
              annotations: { openshift.io/node-selector: node-role.kubernetes.io/worker= }
    expect: nothing

On OpenShift 3 the controller skips those nodes, which is no fault while some are left:
  - base: healthy/openshift-3.11.yaml
    steps:
      - live
      - setting: { default-node-selector: node-role.kubernetes.io/compute=true }
      - with:
          apiVersion: v1
          kind: Namespace
          metadata: { name: web }
      - with:
          apiVersion: apps/v1
          kind: DaemonSet
          metadata: { name: app, namespace: web }
          spec: { template: { spec: { tolerations: [{ operator: Exists }] } } }
    expect: nothing
