A failed render is quoted:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          MachineConfigPool/worker:
            status: { conditions: [{ type: RenderDegraded, status: "True", message: bad ignition }] }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          MachineConfigPool/worker:
            status: { conditions: [{ type: RenderDegraded, status: "False", message: bad ignition }] }
    expect: nothing
