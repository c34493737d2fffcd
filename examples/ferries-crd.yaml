# A short file, but a large object: kubectl expands every alias before it sends it.
# Hover over the meter, try the light bulb on the name, or open the treemap.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: ferries.example.com
spec:
  group: example.com
  scope: Namespaced
  names:
    kind: Ferry
    plural: ferries
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          description: A ferry route, with the vessels that sail it and how they are watched.
          type: object
          properties:
            spec:
              type: object
              properties:
                route:
                  description: The two harbours, joined by a hyphen.
                  type: string
                vessel: &vessel
                  description: A vessel, and the machinery on it that is monitored.
                  type: object
                  properties:
                    callSign:
                      description: The radio call sign, as painted on the wheelhouse.
                      type: string
                    portEngine: &engine
                      description: An engine. A sensor that is left out is not read, and raises no alarm.
                      type: object
                      properties:
                        oilPressure: &sensor
                          description: >-
                            One sensor, with the readings that count as normal for it. Readings are taken
                            on board, kept while the vessel is out of range, and sent at the next harbour.
                          type: object
                          properties:
                            intervalSeconds:
                              description: >-
                                How often the sensor is read. Short intervals catch brief spikes, but fill
                                the log on board sooner, and the oldest readings are then dropped.
                              type: integer
                              minimum: 1
                            underWay: &range
                              description: >-
                                The normal readings in this state of the vessel. Outside them the crew is
                                warned first, and the harbour office once the grace period has passed.
                              type: object
                              properties:
                                low:
                                  description: >-
                                    The lowest normal reading, in the unit that the sensor reports.
                                    Leave it out for a sensor whose reading cannot be too low.
                                  type: number
                                high:
                                  description: >-
                                    The highest normal reading, in the unit that the sensor reports.
                                    Leave it out for a sensor whose reading cannot be too high.
                                  type: number
                                graceSeconds:
                                  description: >-
                                    How long a reading may stay outside the range before the harbour office
                                    is told. The count starts again whenever a normal reading arrives.
                                  type: integer
                                action:
                                  description: >-
                                    What happens once the grace period has passed. Log only records it, Slow
                                    limits the engine to half power, and Hold keeps the vessel at its berth.
                                  type: string
                                  enum: [Log, Slow, Hold]
                            docking: *range
                            moored: *range
                        oilTemperature: *sensor
                        coolantTemperature: *sensor
                        exhaustTemperature: *sensor
                        fuelFlow: *sensor
                        vibration: *sensor
                    starboardEngine: *engine
                    bowThruster: *engine
                    generator: *engine
                reliefVessel: *vessel
    - name: v1beta1
      served: true
      storage: false
      schema:
        openAPIV3Schema:
          description: A ferry route, with the vessels that sail it and how they are watched.
          type: object
          properties:
            spec:
              type: object
              properties:
                vessel: *vessel
                reliefVessel: *vessel
