Untouched manifests need to be told the kind of install:
  - base: founding/upi-leftover-manifests/faulty
    expect: not-run
  - base: founding/upi-leftover-manifests/faulty
    steps:
      - setting: { upi: true }
    expect: finding
  - base: founding/upi-leftover-manifests/healthy
    steps:
      - setting: { upi: true }
    expect: nothing

The openshift folder alone tells its platform:
  - base: founding/upi-leftover-manifests/faulty/openshift
    steps:
      - setting: { upi: true }
    expect: finding

A half-done clean-up speaks for itself:
  - base: founding/upi-leftover-manifests/faulty
    steps:
      - without: &master-0 SourceFile/openshift/99_openshift-cluster-api_master-machines-0.yaml
      - without: &master-1 SourceFile/openshift/99_openshift-cluster-api_master-machines-1.yaml
      - without: &master-2 SourceFile/openshift/99_openshift-cluster-api_master-machines-2.yaml
    expect: finding
  - base: founding/upi-leftover-manifests/faulty
    steps:
      - without: *master-0
    expect: finding

MachineSets may stay on vSphere, unless it has no Machine API:
  - base: founding/upi-leftover-manifests/faulty
    steps:
      - without: *master-0
      - without: *master-1
      - without: *master-2
      - patch:
          InstallConfig: { platform: { aws: null, vsphere: {} } }
    expect: finding
  - base: founding/upi-leftover-manifests/faulty
    steps:
      - without: *master-0
      - without: *master-1
      - without: *master-2
      - patch:
          InstallConfig:
            platform: { aws: null, vsphere: {} }
            capabilities: { baselineCapabilitySet: None }
    expect: finding

MachineSets go on GCP only with a shared VPC:
  - base: founding/upi-leftover-manifests/faulty
    steps:
      - without: *master-0
      - without: *master-1
      - without: *master-2
      - patch:
          InstallConfig: { platform: { aws: null, gcp: {} } }
    expect: finding
  - base: founding/upi-leftover-manifests/faulty
    steps:
      - without: *master-0
      - without: *master-1
      - without: *master-2
      - patch:
          InstallConfig: { platform: { aws: null, gcp: { networkProjectID: host } } }
    expect: finding
