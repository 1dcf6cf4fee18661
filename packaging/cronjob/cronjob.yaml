apiVersion: batch/v1
kind: CronJob
metadata:
  name: noderoles
  namespace: noderoles
spec:
  schedule: "17 * * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 0
      activeDeadlineSeconds: 600
      template:
        spec:
          serviceAccountName: noderoles
          restartPolicy: Never
          nodeSelector:
            kubernetes.io/os: linux
          containers:
            - name: check
              # No image is published. An overlay puts yours in place of this name, which no registry has.
              image: registry.invalid/oc-noderoles
              # Findings do not fail the job. An incomplete run is stored, and then does.
              args: [check, --store-report, --fail-on, never]
              resources:
                requests: { cpu: 100m, memory: 128Mi }
                limits: { memory: 1Gi }
              securityContext:
                allowPrivilegeEscalation: false
                capabilities: { drop: [ALL] }
                readOnlyRootFilesystem: true
                runAsNonRoot: true
                seccompProfile: { type: RuntimeDefault }
