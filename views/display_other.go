//go:build windows || darwin

package views

func displayOpens() bool { return true }
