A stalled set is reported in place of its Machines:
  - base: healthy/standard.yaml
    steps:
      - live
      - without: Node/worker-0
      - patch: &unlinked
          Machine/shop-worker-0: { status: { phase: Provisioned, nodeRef: null } }
    expect: finding

A young Machine counts only if it has failed:
  - base: healthy/standard.yaml
    steps:
      - live
      - without: Node/worker-0
      - patch: *unlinked
      - at: &ten-minutes-in 2026-01-05T10:10:00Z
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - without: Node/worker-0
      - patch:
          Machine/shop-worker-0: { status: { phase: Failed, nodeRef: null, errorMessage: no subnet } }
      - at: *ten-minutes-in
    expect: finding
