# Two objects that fit. The meter follows the cursor from one to the other.
apiVersion: v1
kind: ConfigMap
metadata:
  name: timetable
data:
  weekdays.csv: |
    from,to,departs
    Northquay,Sandholm,06:40
    Sandholm,Northquay,07:25
    Northquay,Sandholm,17:10
    Sandholm,Northquay,17:55
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: timetable
spec:
  selector:
    matchLabels: &labels
      app: timetable
  template:
    metadata:
      labels: *labels
    spec:
      containers:
        - name: web
          image: example.com/timetable:1.0
          volumeMounts:
            - name: timetable
              mountPath: /srv
      volumes:
        - name: timetable
          configMap:
            name: timetable
