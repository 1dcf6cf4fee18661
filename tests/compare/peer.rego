# The same three rules for OPA.
package peer

pool_selectors contains pool.spec.nodeSelector.matchLabels if {
	some pool in input.items
	pool.kind == "MachineConfigPool"
	not {"master", "worker"}[pool.metadata.name]
}

has_role(node) if strings.any_prefix_match(object.keys(node.metadata.labels), "node-role.kubernetes.io/")

findings contains concat(" ", ["no-role", node.metadata.name]) if {
	some node in input.items
	node.kind == "Node"
	not has_role(node)
}

findings contains concat(" ", ["multiple-custom-pools", node.metadata.name]) if {
	some node in input.items
	node.kind == "Node"
	count({selector | some selector in pool_selectors; object.subset(node.metadata.labels, selector)}) >= 2
}

findings contains concat(" ", ["zone-outside-region", machine.metadata.name]) if {
	some machine in input.items
	machine.kind == "Machine"
	placement := machine.spec.providerSpec.value.placement
	indexof(placement.availabilityZone, placement.region) != 0
}
