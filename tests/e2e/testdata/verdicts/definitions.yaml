apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.org}
spec:
  group: example.org
  scope: Namespaced
  names: {plural: widgets, kind: Widget}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        required: [spec]
        properties:
          status: {type: object, properties: {phase: {type: string, enum: [Ready]}}}
          spec:
            type: object
            required: [size, mode, owner]
            properties:
              size: {type: integer, format: int32, minimum: 1, maximum: 10}
              ratio: {type: number, minimum: 0, exclusiveMinimum: true, maximum: 1, multipleOf: 0.25}
              mode: {type: string, enum: [fast, safe], default: safe}
              code: {type: string, pattern: "^[a-z]+-[0-9]+$", maxLength: 20}
              owner: {type: string, nullable: true, minLength: 2}
              enabled: {type: boolean}
              since: {type: string, format: date-time}
              day: {type: string, format: date}
              id: {type: string, format: uuid}
              address: {type: string, format: ipv4}
              range: {type: string, format: cidr}
              link: {type: string, format: uri}
              blob: {type: string, format: byte}
              odd: {type: string, format: unheard-of}
              port: {x-kubernetes-int-or-string: true}
              share: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}], pattern: "^[0-9]+%$"}
              tags: {type: array, minItems: 1, maxItems: 2, x-kubernetes-list-type: set, items: {type: string}}
              notes: {type: array, items: {type: string, nullable: true}}
              weights: {type: object, minProperties: 1, additionalProperties: {type: integer, minimum: 0}}
              listeners:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [port, protocol]
                items:
                  type: object
                  required: [port]
                  properties: {port: {type: integer}, protocol: {type: string, default: TCP}}
              source:
                type: object
                properties: {git: {type: string}, image: {type: string}}
                oneOf: [{required: [git]}, {required: [image]}]
              contact:
                type: object
                properties: {mail: {type: string}, phone: {type: string}}
                anyOf: [{required: [mail]}, {required: [phone]}]
              user: {type: string, not: {enum: ["", ROOT]}, allOf: [{maxLength: 8}]}
              free: {x-kubernetes-preserve-unknown-fields: true}
              partly:
                type: object
                x-kubernetes-preserve-unknown-fields: true
                properties: {known: {type: object, properties: {count: {type: integer}}}}
              template: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.example.org}
spec:
  group: example.org
  scope: Cluster
  names: {plural: gadgets, kind: Gadget}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        x-kubernetes-validations:
        - {rule: "self.metadata.name.startsWith('gadget-')", message: the name must begin with gadget-}
        properties:
          spec:
            type: object
            x-kubernetes-validations:
            - {rule: self.least <= self.most, message: least must be at most most}
            - {rule: "!has(self.max__dash__age) || self.max__dash__age > 0"}
            - {rule: "!has(self.__namespace__) || self.__namespace__ == self.__namespace__.lowerAscii()"}
            - {rule: "!has(self.timeout) || self.timeout >= duration('1s')"}
            - {rule: "!has(self.until) || self.until > timestamp('2020-01-01T00:00:00Z')"}
            - {rule: "!has(self.zones) || sets.contains(['north', 'south'], self.zones)"}
            - {rule: "self.?ratio.orValue(1.0) / 2.0 <= 1.0"}
            - {rule: self.most >= oldSelf.most, message: most may not fall}
            properties:
              least: {type: integer, default: 1}
              most: {type: integer, default: 3}
              ratio: {type: number}
              max-age: {type: integer}
              namespace: {type: string, maxLength: 63}
              timeout: {type: string, format: duration}
              until: {type: string, format: date-time}
              zones: {type: array, maxItems: 4, items: {type: string, maxLength: 16}}
              pause: {type: string, maxLength: 16, x-kubernetes-validations: [{rule: "duration(self) <= duration('1h')"}]}
              address: {type: string, maxLength: 64, x-kubernetes-validations: [{rule: "isIP(self) && ip(self).family() == 4"}]}
              network: {type: string, maxLength: 64, x-kubernetes-validations: [{rule: "isCIDR(self) && cidr(self).containsIP('192.0.2.1')"}]}
              link: {type: string, maxLength: 64, x-kubernetes-validations: [{rule: "isURL(self) && url(self).getScheme() == 'https'"}]}
              memory: {type: string, maxLength: 16, x-kubernetes-validations: [{rule: isQuantity(self)}]}
              limit: {x-kubernetes-int-or-string: true, x-kubernetes-validations: [{rule: "type(self) == string ? self == 'all' : self > 0"}]}
              serial:
                type: string
                maxLength: 16
                x-kubernetes-validations:
                - {rule: self == oldSelf, message: the serial cannot change}
                - {rule: "oldSelf.hasValue() || self.startsWith('s')", optionalOldSelf: true}
              routes:
                type: array
                maxItems: 4
                x-kubernetes-validations: [{rule: "self.all(a, self.exists_one(b, a.name == b.name))", message: the names must differ}]
                items: {type: object, required: [name], properties: {name: {type: string, maxLength: 16}}}
