//go:build !linux

package eventlog

func giveWay() {}
