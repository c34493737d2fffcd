package v1

type Platform struct{}
