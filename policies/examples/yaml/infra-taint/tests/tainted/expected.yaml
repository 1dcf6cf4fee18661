apiVersion: noderoles/v1
kind: PolicyTest
findings: []
