Workers in one zone are reported only if the control plane spans several:
  - base: &config
      baseDomain: example.com
      metadata: { name: c }
      platform: { azure: {} }
      controlPlane: { platform: { azure: { zones: [1, 2, 3] } } }
      compute: [{ platform: { azure: { zones: [1] } } }]
    expect: finding
  - base:
      <<: *config
      controlPlane: { platform: { azure: { zones: [1] } } }
    expect: nothing
