apiVersion: noderoles/v1
grants:
  mirror:
    - { resource: daemonsets.apps, read: &all [metadata.annotations, spec] }
    - { resource: deployments.apps, read: *all }
    - { resource: machineconfigpools.machineconfiguration.openshift.io, read: *all }
    - { resource: machineconfigs.machineconfiguration.openshift.io, read: *all }
    - { resource: machinesets.machine.openshift.io, read: *all }
    - { resource: namespaces, read: *all }
    - { resource: nodes, read: *all }
    - { resource: poddisruptionbudgets.policy, read: *all }
    - { resource: pods, read: *all }
    - { resource: statefulsets.apps, read: *all }
