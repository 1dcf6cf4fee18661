Zones in the wrong place in a pool are pointed home:
  - base:
      <<: &aws
        baseDomain: example.com
        metadata: { name: c }
        platform: { aws: { region: us-east-1 } }
      controlPlane: { zones: [a] }
    expect: finding
  - base:
      <<: *aws
      controlPlane: { platform: { zones: [a] } }
    expect: finding
  - base:
      <<: *aws
      controlPlane: { platform: { gcp: { zones: [a] } } }
    expect: finding

Zones outside any pool belong in the default machine platform:
  - base:
      <<: *aws
      zones: [a]
    expect: finding
  - base:
      <<: *aws
      platform: { aws: { zones: [a] } }
    expect: finding
  - base:
      <<: *aws
      platform: { aws: { defaultMachinePlatform: { zones: [a] } } }
    expect: nothing

PowerVC takes the zones of OpenStack:
  - base:
      baseDomain: example.com
      metadata: { name: c }
      platform: { powervc: {} }
      controlPlane: { platform: { openstack: { zones: [a] } } }
    expect: nothing
