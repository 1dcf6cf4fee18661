The control plane runs where it was asked to:
  - base: founding/zones-not-honoured/faulty
    steps:
      - select: zones-not-honoured
    expect: finding

It may have been moved since by its set:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: &two-zones
          InstallConfig: { controlPlane: { platform: { aws: { zones: [eu-west-1a, eu-west-1b] } } } }
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: *two-zones
      - without: ControlPlaneMachineSet
    expect: finding

Azure's zones are translated before they are compared:
  - base: &azure-master
      apiVersion: v1
      kind: Node
      metadata:
        name: a
        labels:
          node-role.kubernetes.io/master: ""
          topology.kubernetes.io/region: eastus
          topology.kubernetes.io/zone: eastus-2
      spec: { providerID: "azure:///s" }
    steps:
      - with:
          baseDomain: b
          platform: { azure: {} }
          controlPlane: { platform: { azure: { zones: [2] } } }
    expect: nothing
  - base: *azure-master
    steps:
      - with:
          baseDomain: b
          platform: { azure: {} }
          controlPlane: { platform: { azure: { zones: [1] } } }
    expect: finding

The failure domains of vSphere are translated before they are compared:
  - base: &vsphere-master
      apiVersion: v1
      kind: Node
      metadata:
        name: a
        labels:
          node-role.kubernetes.io/master: ""
          topology.kubernetes.io/region: eastus
          topology.kubernetes.io/zone: rack-1
      spec: { providerID: "vsphere://u" }
    steps:
      - with: &vsphere-config
          baseDomain: b
          platform:
            vsphere:
              failureDomains:
                - { name: one, region: dc, zone: rack-1 }
                - { name: two, region: dc, zone: rack-2 }
          controlPlane: { platform: { vsphere: { zones: [one] } } }
    expect: nothing
  - base: *vsphere-master
    steps:
      - with:
          <<: *vsphere-config
          controlPlane: { platform: { vsphere: { zones: [two] } } }
    expect: finding

So are those to which its set has moved it:
  - base: *vsphere-master
    steps:
      - with:
          <<: *vsphere-config
          controlPlane: { platform: { vsphere: { zones: [two] } } }
      - with:
          apiVersion: machine.openshift.io/v1
          kind: ControlPlaneMachineSet
          metadata: { name: cluster, namespace: openshift-machine-api }
          spec:
            template:
              machines_v1beta1_machine_openshift_io: { failureDomains: { platform: VSphere, vsphere: [{ name: one }] } }
    expect: nothing
  - base: *vsphere-master
    steps:
      - with:
          <<: *vsphere-config
          controlPlane: { platform: { vsphere: { zones: [two] } } }
      - with:
          apiVersion: machine.openshift.io/v1
          kind: ControlPlaneMachineSet
          metadata: { name: cluster, namespace: openshift-machine-api }
          spec:
            template:
              machines_v1beta1_machine_openshift_io: { failureDomains: { platform: VSphere, vsphere: [{ name: two }] } }
    expect: finding
  - base: *vsphere-master
    steps:
      - with:
          <<: *vsphere-config
          controlPlane: { platform: { vsphere: { zones: [two] } } }
      - with:
          apiVersion: machine.openshift.io/v1
          kind: ControlPlaneMachineSet
          metadata: { name: cluster, namespace: openshift-machine-api }
          spec:
            template:
              machines_v1beta1_machine_openshift_io: { failureDomains: { platform: VSphere, vsphere: [{ name: added-later }] } }
    expect: not-run
