// Package views is the window. It lays out what package app holds, and forwards gestures to it.
package views

import (
	"context"
	"fmt"
	"os"

	"fyne.io/fyne/v2"
	fyneapp "fyne.io/fyne/v2/app"

	"mcploupe/app"
	"mcploupe/app/target"
	"mcploupe/assets"
	"mcploupe/internal/about"
)

var icon = fyne.NewStaticResource("icon.png", assets.Icon)

// Run opens the window on a server or a capture, if one is given, and returns
// when it has been closed and every server has ended.
func Run(ctx context.Context, server *target.Target, capturePath string) error {
	home, err := app.FindHome()
	if err != nil {
		return fmt.Errorf("there is no folder for captures (%w): set MCPLOUPE_HOME", err)
	}
	fyneapp.SetMetadata(fyne.AppMetadata{
		Name: about.Name, Version: about.Version, Icon: icon,
		// The test of the real binary has Fyne report calls from the wrong thread.
		Migrations: map[string]bool{"fyneDo": os.Getenv("MCPLOUPE_THREAD_CHECKS") == ""},
	})
	if err := checkDisplay(); err != nil {
		return err
	}
	toolkit := fyneapp.New() // with an id, Fyne would keep a preferences file that we have no use for
	toolkit.SetIcon(icon)
	w := newWindow(toolkit, home, fyne.Do, new(nativeFiles))
	defer w.app.Close()
	if server != nil {
		w.app.Add(*server)
	} else if capturePath != "" {
		w.app.OpenCapture(capturePath)
	} else if w.app.Resume(); w.app.LocalServer() != nil {
		w.refresh()
		w.focus(w.bar.line)
	}
	w.app.FindImports()
	w.app.WatchTaps()
	defer context.AfterFunc(ctx, func() { fyne.Do(w.quit) })()
	w.native.ShowAndRun()
	return nil
}

// checkDisplay gets ahead of Fyne, which panics where it cannot open one.
func checkDisplay() error {
	if displayOpens() {
		return nil
	}
	return fmt.Errorf("there is no display to open the window on (DISPLAY is %q); the commands work without one: see mcploupe --help", os.Getenv("DISPLAY"))
}
