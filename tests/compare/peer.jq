# Three of the built-in rules, as someone would write them for `oc get -o json | jq -r -f peer.jq`.
def of($kind): .items[] | select(.kind == $kind);

[of("MachineConfigPool") | select(.metadata.name != "master" and .metadata.name != "worker")
  | .spec.nodeSelector.matchLabels | keys[0]] as $pool_labels
| (of("Node") | .metadata | .labels as $labels
    | (select(any($labels | keys[]; startswith("node-role.kubernetes.io/")) | not) | "no-role \(.name)"),
      (select($pool_labels | map(select($labels[.] == "")) | length > 1) | "multiple-custom-pools \(.name)")),
  (of("Machine") | select(.spec.providerSpec.value.placement | .availabilityZone[:-1] != .region)
    | "zone-outside-region \(.metadata.name)")
