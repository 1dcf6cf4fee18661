A cluster that spans zones must survive losing one:
  - base: healthy/standard.yaml
    steps:
      - live
      - without: Machine
      - without: InstallConfig
      - patch:
          Node/master-2: &to-zone-b
            metadata: { labels: { topology.kubernetes.io/zone: eu-west-1b } }
            spec: { providerID: "aws:///eu-west-1b/i-0" }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - without: Machine
      - without: InstallConfig
      - patch:
          Node/master-0: *to-zone-b
          Node/master-2: *to-zone-b
          Node/worker-2: *to-zone-b
          Node/worker-0:
            metadata: { labels: { topology.kubernetes.io/zone: eu-west-1a } }
            spec: { providerID: "aws:///eu-west-1a/i-0" }
    expect: finding

A cluster that is wholly in one zone need not:
  - base: healthy/standard.yaml
    steps:
      - live
      - without: Machine
      - without: InstallConfig
      - patch:
          Node/master-0: *to-zone-b
          Node/master-2: *to-zone-b
          Node/worker-0: *to-zone-b
          Node/worker-2: *to-zone-b
    expect: nothing

An install-config is dealt over its zones:
  - base:
      <<: &config { baseDomain: example.com, metadata: { name: c } }
      platform: { azure: {} }
      controlPlane: { platform: { azure: { zones: [1, 2] } } }
    expect: finding
  - base:
      <<: *config
      platform: { azure: {} }
      controlPlane: { platform: { azure: { zones: [1, 2, 3] } } }
    expect: nothing
  - base:
      <<: *config
      platform: { azure: {} }
      controlPlane: { platform: { azure: { zones: [1] } } }
    expect: nothing

On vSphere a control plane with no zones is dealt over every failure domain:
  - base:
      <<: *config
      platform:
        vsphere:
          failureDomains:
            - { name: one, region: dc, zone: rack-1 }
            - { name: two, region: dc, zone: rack-2 }
    expect: finding
  - base:
      <<: *config
      platform: { vsphere: {} }
    expect: nothing

Four masters that are split two and two lose quorum with either zone:
  - base: healthy/standard.yaml
    steps:
      - live
      - label: { master-2: "topology.kubernetes.io/zone=eu-west-1b" }
      - label: { worker-0: "node-role.kubernetes.io/master=" }
    expect: finding
