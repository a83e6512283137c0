apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: securitypolicies.cloudarmor.matsumo.dev
  annotations:
    # Deleting the CRD would delete every resource, and so every cloud policy.
    helm.sh/resource-policy: keep
spec:
  group: cloudarmor.matsumo.dev
  names:
    kind: SecurityPolicy
    plural: securitypolicies
    singular: securitypolicy
  scope: Namespaced
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - {name: Policy, type: string, jsonPath: .spec.name}
        - {name: Ready, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
        - {name: Reason, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].reason'}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
      schema:
        openAPIV3Schema:
          description: A global security policy of Google Cloud Armor.
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [name, defaultAction]
              properties:
                name:
                  description: The policy's name in Google Cloud.
                  type: string
                  maxLength: 63
                  pattern: '^[a-z]([-a-z0-9]*[a-z0-9])?$'
                  x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: a cloud policy cannot be renamed; create another SecurityPolicy
                description:
                  description: The policy's description. The controller adds its owner's name.
                  type: string
                  maxLength: 1600
                adopt:
                  description: Takes over a cloud policy of this name that exists already, replaces its rules, and deletes it with this resource.
                  type: boolean
                defaultAction:
                  description: What happens to a request that no rule matches.
                  type: string
                  enum: [allow, deny(403), deny(404), deny(502)]
                rules:
                  type: array
                  maxItems: 200
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [priority]
                  items:
                    type: object
                    required: [action, priority]
                    x-kubernetes-validations:
                      - rule: has(self.srcIpRanges) != has(self.nodePoolSelectors)
                        message: give either srcIpRanges or nodePoolSelectors
                    properties:
                      action:
                        type: string
                        enum: [allow, deny(403), deny(404), deny(502)]
                      description:
                        type: string
                        maxLength: 64
                      priority:
                        description: The matching rule with the lowest number decides. 2147483647 is the default action's.
                        type: integer
                        format: int32
                        minimum: 0
                        maximum: 2147483646
                      srcIpRanges:
                        description: IPv4 or IPv6 addresses, CIDR blocks, or "*" for all.
                        type: array
                        minItems: 1
                        # With more, the check below would exceed what the API server lets a CRD cost.
                        maxItems: 400
                        items:
                          type: string
                          maxLength: 49
                          x-kubernetes-validations:
                            - rule: self == '*' || isIP(self) || (isCIDR(self) && cidr(self) == cidr(self).masked())
                              message: must be an IP address, "*", or a CIDR block that starts at its first address
                      nodePoolSelectors:
                        description: Stands for the external addresses of the Nodes that have every key as a label, with any of the values given for it.
                        type: array
                        minItems: 1
                        maxItems: 32
                        items:
                          type: object
                          required: [key, value]
                          properties:
                            key:
                              type: string
                              maxLength: 317
                              pattern: '^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?$'
                            value:
                              type: string
                              pattern: '^([A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?)?$'
            status:
              type: object
              properties:
                policyId:
                  description: Google's id of the policy that this resource created or adopted.
                  type: string
                appliedDigest:
                  description: Identifies what was last applied in full.
                  type: string
                conditions:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [type]
                  items:
                    type: object
                    required: [type, status]
                    properties:
                      type: {type: string}
                      status: {type: string}
                      reason: {type: string}
                      message: {type: string}
                      observedGeneration: {type: integer, format: int64}
                      lastTransitionTime: {type: string, format: date-time}
