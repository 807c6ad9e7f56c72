# The checkup beside a Hermes in Kubernetes. The image is the one that this repository's Dockerfile builds, and the
# claim is the one that holds the home. Name a channel and a heartbeat in the policy: nobody reads a pod's output.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: hermes-checkup
spec:
  schedule: "0 9 * * 0"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 1
      activeDeadlineSeconds: 1800
      template:
        spec:
          restartPolicy: Never
          securityContext: {runAsUser: 10000, runAsGroup: 10000}
          # SQLite's shared memory works only on the node where the gateway runs.
          affinity:
            podAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - topologyKey: kubernetes.io/hostname
                  labelSelector: {matchLabels: {app: hermes}}
          containers:
            - name: checkup
              image: hermes-with-lean
              command: [weekly-checkup, --scheduled, --all-profiles, --home, /opt/data]
              volumeMounts: [{name: home, mountPath: /opt/data}]
          volumes:
            - name: home
              persistentVolumeClaim: {claimName: hermes-home}
