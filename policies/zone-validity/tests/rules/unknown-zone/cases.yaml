A zone that its region is known to lack is reported:
  - base: &unlisted
      <<: &config { baseDomain: example.com, metadata: { name: c } }
      platform: { gcp: { region: us-east1 } }
      compute: [{ name: worker, platform: { gcp: { zones: [us-east1-a] } } }]
    expect: finding
  - base:
      <<: *config
      platform: { gcp: { region: us-central1 } }
      compute: [{ name: worker, platform: { gcp: { zones: [us-central1-f] } } }]
    expect: nothing
  - base:
      <<: *config
      platform: { powervs: { zone: dal11 } }
    expect: finding

A node in the zone proves that it exists:
  - base: *unlisted
    steps:
      - with:
          apiVersion: v1
          kind: Node
          metadata: { name: a, labels: { topology.kubernetes.io/zone: us-east1-a } }
    expect: nothing

Only well-founded lists call a zone unknown:
  - base:
      <<: *config
      platform: { gcp: { region: africa-south1 } }
      compute: [{ name: worker, platform: { gcp: { zones: [africa-south1-e] } } }]
    expect: nothing
  - base:
      <<: *config
      platform: { aws: { region: us-east-1 } }
      compute: [{ name: worker, platform: { aws: { zones: [us-east-1z] } } }]
    expect: nothing
