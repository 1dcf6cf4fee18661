# yaml-language-server: $schema=../../../../docs/policy.schema.json
apiVersion: noderoles/v1
kind: Policy
name: roles-from-machines
version: 1.0.0
summary: Nobody gives a node its role by hand

settings:
  automatic:
    type: text-list
    default: [arbiter, control-plane, master, worker]
    summary: The roles that nodes get without their Machine

rules:
  - id: role-set-by-hand
    summary: A node has a role that its Machine does not give it
    for: nodes
    with:
      machines: { for: machines, namespace: openshift-machine-api, by: status.nodeRef.name }
    when: object.metadata.name in machines
    expect: >
      object.roles.all(role, role in settings.automatic ||
        machines[object.metadata.name].exists(machine,
          'node-role.kubernetes.io/' + role in machine.spec.?metadata.labels.orValue({})))
    message: It has a role that its Machine does not give it, so a replacement would lack that role.
    help: |
      Give such nodes a MachineSet of their own. To see what the Machine gives:
      $ oc get machine {{ machines[object.metadata.name][0].metadata.name }} -n openshift-machine-api -o yaml
