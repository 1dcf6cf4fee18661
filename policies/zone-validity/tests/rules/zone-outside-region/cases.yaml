The founding install-config is refused:
  - base: founding/zone-outside-region/faulty
    expect: finding

The demo shows a zone outside the region:
  - base: demo
    expect: finding

On AWS a zone is the region and a letter, or a Local or Wavelength Zone:
  - base:
      <<: &config { baseDomain: example.com, metadata: { name: c } }
      platform: { aws: { region: us-west-2 } }
      compute:
        - name: worker
          platform: { aws: { zones: [us-west-2a, us-west-2-lax-1a, us-west-2-wl1-sfo-wlz-1] } }
    expect: nothing
  - base:
      <<: *config
      platform: { aws: { region: us-west-2 } }
      compute: [{ name: worker, platform: { aws: { zones: [us-west-1a] } } }]
    expect: finding
  - base:
      <<: *config
      platform: { aws: { region: us-west-2 } }
      compute: [{ name: worker, platform: { aws: { zones: [us-west-2] } } }]
    expect: finding
  - base:
      <<: *config
      platform: { aws: { region: us-west-2 } }
      compute: [{ name: worker, platform: { aws: { zones: [us-west-2A] } } }]
    expect: finding

It is not enough that a zone starts with the region:
  - base:
      <<: *config
      platform: { aws: { region: us-east } }
      compute: [{ name: worker, platform: { aws: { zones: [us-east-1a] } } }]
    expect: finding

An empty list of zones is fine:
  - base:
      <<: *config
      platform: { aws: { region: us-east } }
      compute: [{ name: worker, platform: { aws: { zones: [] } } }]
    expect: nothing

An AWS zone ID is not a zone's name:
  - base:
      <<: *config
      platform: { aws: { region: us-west-2 } }
      compute: [{ name: worker, platform: { aws: { zones: [usw2-az1] } } }]
    expect: finding
  - base:
      <<: *config
      platform: { aws: { region: us-east-1 } }
      compute: [{ name: worker, platform: { aws: { zones: [use1-az1] } } }]
    expect: finding

On GCP a zone is the region, a dash and one more part:
  - base:
      <<: *config
      platform: { gcp: { region: europe-west1 } }
      compute: [{ name: worker, platform: { gcp: { zones: [europe-west1-b, europe-west1-ai1a] } } }]
    expect: nothing
  - base:
      <<: *config
      platform: { gcp: { region: europe-west1 } }
      compute: [{ name: worker, platform: { gcp: { zones: [europe-west10-a] } } }]
    expect: finding
  - base:
      <<: *config
      platform: { gcp: { region: europe-west1 } }
      compute: [{ name: worker, platform: { gcp: { zones: [europe-west1] } } }]
    expect: finding
  - base:
      <<: *config
      platform: { gcp: { region: europe-west1 } }
      compute: [{ name: worker, platform: { gcp: { zones: [europe-west1-b-c] } } }]
    expect: finding

On IBM Cloud a zone is the region, a dash and a number:
  - base:
      <<: *config
      platform: { ibmcloud: { region: us-east } }
      compute: [{ name: worker, platform: { ibmcloud: { zones: [us-east-1] } } }]
    expect: nothing
  - base:
      <<: *config
      platform: { ibmcloud: { region: us-east } }
      compute: [{ name: worker, platform: { ibmcloud: { zones: [us-east-1a] } } }]
    expect: finding
  - base:
      <<: *config
      platform: { ibmcloud: { region: us-east } }
      compute: [{ name: worker, platform: { ibmcloud: { zones: [us-south-1] } } }]
    expect: finding

On Azure a zone is a bare number:
  - base:
      <<: *config
      platform: { azure: { region: eastus } }
      compute: [{ name: worker, platform: { azure: { zones: [1, "2", ""] } } }]
    expect: nothing
  - base:
      <<: *config
      platform: { azure: { region: eastus } }
      compute: [{ name: worker, platform: { azure: { zones: [eastus-1] } } }]
    expect: finding
  - base:
      <<: *config
      platform: { azure: { region: eastus } }
      compute: [{ name: worker, platform: { azure: { zones: [eastus-3] } } }]
    expect: finding

On OpenStack a zone may have any name:
  - base:
      <<: *config
      platform: { openstack: { region: any } }
      compute: [{ name: worker, platform: { openstack: { zones: [nova, az-1] } } }]
    expect: nothing

On Power VS the cluster's one zone must be in its region:
  - base:
      <<: *config
      platform: { powervs: { region: dal, zone: lon04 } }
    expect: finding
  - base:
      <<: *config
      platform: { powervs: { region: dal, zone: dal10 } }
    expect: nothing

Masked and templated zones are unknown:
  - base:
      <<: *config
      platform: { aws: { region: xxxxxxxxx } }
      compute: [{ name: worker, platform: { aws: { zones: [us-east-1a] } } }]
    expect: nothing
  - base:
      <<: *config
      platform: { aws: { region: us-east-1 } }
      compute: [{ name: worker, platform: { aws: { zones: [xxxxxxxxxx] } } }]
    expect: nothing
  - base:
      <<: *config
      platform: { aws: { region: us-east-1 } }
      compute: [{ name: worker, platform: { aws: { zones: ["${ZONE}"] } } }]
    expect: nothing
  - base:
      <<: *config
      platform: { aws: { region: us-east-1 } }
      compute: [{ name: worker, platform: { aws: { zones: [<zone>] } } }]
    expect: nothing

Nodes spell zones their own way:
  - base:
      apiVersion: v1
      kind: Node
      metadata:
        name: a
        labels: { topology.kubernetes.io/region: eastus, topology.kubernetes.io/zone: eastus-1 }
      spec: { providerID: "azure:///s" }
    expect: nothing
  - base:
      apiVersion: v1
      kind: Node
      metadata:
        name: a
        labels: { topology.kubernetes.io/region: eastus, topology.kubernetes.io/zone: "0" }
      spec: { providerID: "azure:///s" }
    expect: nothing
  - base:
      apiVersion: v1
      kind: Node
      metadata:
        name: a
        labels: { topology.kubernetes.io/region: us-south, topology.kubernetes.io/zone: dal10 }
      spec: { providerID: "ibm://a///c/w" }
    expect: nothing
  - base:
      apiVersion: v1
      kind: Node
      metadata:
        name: a
        labels: { topology.kubernetes.io/region: dc, topology.kubernetes.io/zone: rack }
      spec: { providerID: "vsphere://u" }
    expect: nothing
  - base:
      apiVersion: v1
      kind: Node
      metadata:
        name: a
        labels: { topology.kubernetes.io/region: eastus, topology.kubernetes.io/zone: eastus2-1 }
      spec: { providerID: "azure:///s" }
    expect: finding

Machines and their sets are held to the cluster's region:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Machine/shop-worker-0:
            spec: { providerSpec: { value: { placement: { availabilityZone: us-west-2a } } } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          MachineSet/shop-worker-a:
            spec:
              template:
                spec:
                  providerSpec:
                    value: { placement: { availabilityZone: us-west-2a, region: us-west-2 } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          ControlPlaneMachineSet:
            spec:
              template:
                machines_v1beta1_machine_openshift_io:
                  failureDomains: { aws: [{ placement: { availabilityZone: eu-west-2a } }] }
    expect: finding

The recorded install-config of a running cluster is only a note:
  - base: founding/zones-not-honoured/faulty
    steps:
      - select: zone-outside-region
    expect: finding

Upper case with underscores is a placeholder, except in what a cluster stored:
  - base:
      <<: *config
      platform: { aws: { region: us-east-1 } }
      compute: [{ name: worker, platform: { aws: { zones: [ZONE_NAME, "%ZONE%", __ZONE__, Patch-Me] } } }]
    expect: nothing
  - base: &guide-set
      apiVersion: machine.openshift.io/v1beta1
      kind: MachineSet
      metadata: { name: a, namespace: openshift-machine-api }
      spec:
        template:
          spec:
            providerSpec:
              value:
                kind: AWSMachineProviderConfig
                placement: { region: us-east-1, availabilityZone: ZONE_1 }
    expect: nothing
  - base: *guide-set
    steps:
      - patch:
          MachineSet: { metadata: { uid: "1" } }
    expect: finding
