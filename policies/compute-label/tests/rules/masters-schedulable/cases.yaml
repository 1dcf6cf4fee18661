Schedulable masters are noted beside workers:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Scheduler: { spec: { mastersSchedulable: true } }
          Node: { spec: { taints: null } }
    expect: finding
  - base: healthy/compact.yaml
    steps:
      - live
    expect: nothing

An install-config with no workers is noted:
  - base: founding/zone-outside-region/healthy
    steps:
      - patch:
          InstallConfig: { compute: [{ name: worker, replicas: 0 }] }
    expect: finding
  - base: founding/zone-outside-region/healthy
    expect: nothing
