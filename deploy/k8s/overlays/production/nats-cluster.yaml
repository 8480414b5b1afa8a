apiVersion: apps/v1
kind: StatefulSet
metadata: {name: nats}
spec:
  replicas: 3
  template:
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector: {matchLabels: {app: nats}}
      containers:
        - name: nats
          command: [nats-server, --name, $(POD), --config, /etc/nats/cluster.conf]
          ports:
            - {name: cluster, containerPort: 6222}
          volumeMounts:
            - {name: tls, mountPath: /etc/nats-tls}
      volumes:
        - {name: tls, secret: {secretName: nats-tls}}
