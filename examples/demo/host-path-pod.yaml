apiVersion: v1
kind: Pod
metadata:
  name: snoop
  namespace: demo
spec:
  containers:
    - name: shell
      image: busybox:1.37
      volumeMounts:
        - {name: node, mountPath: /node}
  volumes:
    - name: node
      hostPath:
        path: /
