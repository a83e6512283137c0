apiVersion: v2
name: lictor-cloud-armor
description: Google Cloud Armor policies as Kubernetes resources.
type: application
version: 0.1.0
appVersion: 0.1.0
# The CRD checks addresses with the IP functions of Kubernetes' CEL.
kubeVersion: ">=1.31.0-0"
keywords: [cloud-armor, gke]
