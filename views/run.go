// Package views is the window. It lays out what package app holds, and forwards gestures to it.
package views

import (
	"context"
	"fmt"
	"os"
	"runtime"

	"fyne.io/fyne/v2"
	fyneapp "fyne.io/fyne/v2/app"

	"mcploupe/app"
	"mcploupe/app/target"
	"mcploupe/assets"
	"mcploupe/internal/core/about"
	"mcploupe/views/widget"
)

var icon = fyne.NewStaticResource("icon.png", assets.Icon)

// Run opens the window on a server or a capture, if one is given, and returns
// when it has been closed and every server has ended.
func Run(ctx context.Context, server *target.Target, capturePath string) error {
	home, err := app.FindHome()
	if err != nil {
		return fmt.Errorf("there is no folder for captures (%w): set MCPLOUPE_HOME", err)
	}
	if err := checkDisplay(); err != nil {
		return err
	}
	runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 1) // so that the UI thread never queues behind background work
	toolkit := newToolkit()

	// The server starts, and the fonts load, while the system opens the window.
	model := app.New(home, fyne.Do)
	defer model.Close()
	switch {
	case server != nil:
		model.Add(*server)
	case capturePath != "":
		model.OpenCapture(capturePath)
	default:
		model.Resume()
	}
	applyAppearance(toolkit, model.Layout.Appearance)
	native := newNativeWindow(toolkit, model.Layout)
	fontsLoaded := widget.LoadFonts()
	model.DeliverDuring(func() { showEmpty(native) })
	<-fontsLoaded

	w := newWindow(toolkit, native, model, fyne.Do, new(nativeFiles))
	if w.beforeFrame = (&pacer{post: fyne.Do}).drawing; server == nil && model.LocalServer() != nil {
		w.focus(w.bar.line)
	}
	model.Deliver()
	model.FindImports()
	model.WatchTaps()
	defer context.AfterFunc(ctx, func() { fyne.Do(w.quit) })()
	toolkit.Run()
	return nil
}

func newToolkit() fyne.App {
	fyneapp.SetMetadata(fyne.AppMetadata{
		Name: about.Name, Version: about.Version, Icon: icon,
		// The test of the real binary has Fyne report calls from the wrong thread.
		Migrations: map[string]bool{"fyneDo": os.Getenv("MCPLOUPE_THREAD_CHECKS") == ""},
	})
	toolkit := stillToolkit{fyneapp.NewWithID("")} // with an id, Fyne would keep a preferences file that we have no use for
	fyne.SetCurrentApp(toolkit)
	toolkit.SetIcon(icon)
	return toolkit
}

// checkDisplay gets ahead of Fyne, which panics where it cannot open one.
func checkDisplay() error {
	if displayOpens() {
		return nil
	}
	return fmt.Errorf("there is no display to open the window on (DISPLAY is %q); the commands work without one: see mcploupe --help", os.Getenv("DISPLAY"))
}
