Label, provider ID and Machine must agree:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Machine/shop-worker-0:
            spec: { providerSpec: { value: { placement: { availabilityZone: eu-west-1b } } } }
    expect: finding
  - base:
      apiVersion: v1
      kind: Node
      metadata:
        name: a
        labels: { topology.kubernetes.io/region: us-east1, topology.kubernetes.io/zone: us-east1-c }
      spec: { providerID: "gce://project/us-east1-b/a" }
    expect: finding
  - base:
      apiVersion: v1
      kind: Node
      metadata:
        name: a
        labels: { topology.kubernetes.io/region: us-east1, topology.kubernetes.io/zone: us-east1-b }
      spec: { providerID: "gce://project/us-east1-b/a" }
    expect: nothing

A provider ID need not name a zone:
  - base:
      apiVersion: v1
      kind: Node
      metadata:
        name: a
        labels: { topology.kubernetes.io/region: us-east-1, topology.kubernetes.io/zone: us-east-1a }
      spec: { providerID: "aws:///i-0" }
    expect: nothing

A Machine outside the region is reported while zone-outside-region is off:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Machine/shop-worker-0:
            spec: { providerSpec: { value: { placement: { availabilityZone: us-west-2a } } } }
      - select: zone-mismatch
    expect: finding
