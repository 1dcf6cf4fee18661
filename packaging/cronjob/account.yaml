apiVersion: v1
kind: Namespace
metadata:
  name: noderoles
  annotations:
    # The job has to run even when the default selector is what is wrong.
    openshift.io/node-selector: ""
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: noderoles
  namespace: noderoles
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: noderoles-reporter
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: noderoles-reporter }
subjects:
  - { kind: ServiceAccount, name: noderoles, namespace: noderoles }
