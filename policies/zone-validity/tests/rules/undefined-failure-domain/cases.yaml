Pools name failure domains that exist:
  - base: &vsphere-config
      baseDomain: example.com
      metadata: { name: c }
      platform: &two-domains
        vsphere:
          failureDomains:
            - { name: one, region: dc, zone: rack-1 }
            - { name: two, region: dc, zone: rack-2 }
      compute: [{ platform: { vsphere: { zones: [rack-1] } } }]
    steps:
      - select: undefined-failure-domain
    expect: finding
  - base:
      <<: *vsphere-config
      compute: [{ platform: { vsphere: { zones: [one] } } }]
    steps:
      - select: undefined-failure-domain
    expect: nothing
  - base:
      baseDomain: example.com
      metadata: { name: c }
      platform: { nutanix: { defaultMachinePlatform: { failureDomains: [a] } } }
    expect: finding

The control plane's set is held to the failure domains that the Infrastructure defines:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: &third-domain
          ControlPlaneMachineSet:
            spec:
              template:
                machines_v1beta1_machine_openshift_io:
                  failureDomains: { aws: null, vsphere: [{ name: three }] }
      - patch:
          Infrastructure: { spec: { platformSpec: *two-domains } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: *third-domain
    expect: nothing
