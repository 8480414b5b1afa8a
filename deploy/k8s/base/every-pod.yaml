apiVersion: apps/v1
kind: Deployment
metadata: {name: every-pod}
spec:
  template:
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: ari
          image: ari
          workingDir: /etc/ari
          resources:
            requests: {cpu: 50m, memory: 192Mi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: settings, mountPath: /etc/ari}
            - {name: catalogs, mountPath: /catalogs}
            - {name: nats-ca, mountPath: /etc/nats-ca}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: settings, configMap: {name: settings}}
        - {name: catalogs, configMap: {name: catalogs}}
        - name: nats-ca
          secret: {secretName: nats-tls, optional: true, items: [{key: ca.crt, path: ca.crt}]}
        - {name: tmp, emptyDir: {}}
