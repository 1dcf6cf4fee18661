apiVersion: noderoles/v1
kind: PolicyTest
findings: []
notRun:
- missing-label
- missing-taint
