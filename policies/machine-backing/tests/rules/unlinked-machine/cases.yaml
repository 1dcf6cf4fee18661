A Machine beside its likely host is unlinked, and no phantom:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: &unlinked
          Machine/shop-worker-0: { status: { phase: Provisioned, nodeRef: null } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: *unlinked
      - at: 2026-01-05T10:10:00Z # ten minutes after it was made
    expect: nothing

Without a provider ID, an address tells the host:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: *unlinked
      - patch:
          Machine/shop-worker-0: &address-only
            metadata: { annotations: null }
            spec: { providerID: null }
            status: { addresses: [{ address: 10.0.0.9 }] }
          Node/worker-0: *address-only
    expect: finding
