Untouched manifests need to be told the kind of install:
  - base: founding/upi-leftover-manifests/faulty
    expect: finding
  - base: founding/upi-leftover-manifests/faulty
    steps:
      - setting: { upi: false }
    expect: nothing

Removing the MachineSets says nothing, as installer-provisioned clusters often bring their own:
  - base: founding/upi-leftover-manifests/faulty
    steps:
      - without: SourceFile/openshift/99_openshift-cluster-api_worker-machineset-0.yaml
      - without: SourceFile/openshift/99_openshift-cluster-api_worker-machineset-1.yaml
      - without: SourceFile/openshift/99_openshift-cluster-api_worker-machineset-2.yaml
    expect: finding
