Only a Windows template needs a role:
  - base: healthy/windows-workers.yaml
    steps:
      - live
      - patch:
          MachineSet: { spec: { template: { spec: { metadata: null } } } }
    expect: finding
  - base: healthy/windows-workers.yaml
    steps:
      - live
    expect: nothing

A part of a template may leave the role out:
  - base: healthy/windows-workers.yaml
    steps:
      - patch:
          MachineSet: { spec: { template: { spec: { metadata: null } } } }
      - part: MachineSet
    expect: nothing
