The user-data Secret must stay:
  - base: founding/upi-user-data-removed/faulty
    expect: finding
  - base: founding/upi-user-data-removed/healthy
    expect: nothing

Platform none needs no such Secret:
  - base: founding/upi-user-data-removed/faulty
    steps:
      - patch:
          InstallConfig: { platform: { aws: null, none: {} } }
    expect: nothing

The Secret must stay also beside a MachineSet that is kept:
  - base: founding/upi-leftover-manifests/faulty
    steps:
      - without: &secret SourceFile/openshift/99_openshift-cluster-api_worker-user-data-secret.yaml
      - setting: { upi: true }
      - select: user-data-removed
    expect: finding
  - base: founding/upi-leftover-manifests/faulty
    steps:
      - without: *secret
      - select: user-data-removed
    expect: nothing

One picked file says nothing about the rest:
  - base: founding/upi-leftover-manifests/faulty/openshift/99_openshift-cluster-api_worker-machineset-0.yaml
    expect: not-run
