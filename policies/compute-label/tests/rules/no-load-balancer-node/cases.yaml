Every node is excluded:
  - base: healthy/kubernetes.yaml
    steps:
      - live
      - patch:
          Node: { metadata: { labels: { node.kubernetes.io/exclude-from-external-load-balancers: "" } } }
      - with:
          apiVersion: v1
          kind: Service
          metadata: { name: front, namespace: web }
          spec: { type: LoadBalancer }
    expect: finding

Only the masters are, or no Service wants a load balancer:
  - base: healthy/kubernetes.yaml
    steps:
      - live
      - label: { control-plane-0: "node.kubernetes.io/exclude-from-external-load-balancers=" }
      - with:
          apiVersion: v1
          kind: Service
          metadata: { name: front, namespace: web }
          spec: { type: LoadBalancer }
    expect: nothing
  - base: healthy/kubernetes.yaml
    steps:
      - live
      - patch:
          Node: { metadata: { labels: { node.kubernetes.io/exclude-from-external-load-balancers: "" } } }
      - with:
          apiVersion: v1
          kind: Service
          metadata: { name: front, namespace: web }
          spec: { type: ClusterIP }
    expect: nothing

It needs the Services only then:
  - base: healthy/kubernetes.yaml
    steps:
      - live
      - patch:
          Node: { metadata: { labels: { node.kubernetes.io/exclude-from-external-load-balancers: "" } } }
      - coverage: { Service: refused }
    expect: not-run
  - base: healthy/kubernetes.yaml
    steps:
      - live
      - coverage: { Service: refused }
    expect: nothing
