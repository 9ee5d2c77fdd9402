// Package views is the window. It lays out what package app holds, and forwards gestures to it.
package views

import (
	"context"
	"fmt"
	"os"
	"runtime"

	"fyne.io/fyne/v2"
	fyneapp "fyne.io/fyne/v2/app"
	"github.com/go-gl/glfw/v3.3/glfw"

	"mcploupe/app"
	"mcploupe/app/home"
	"mcploupe/app/target"
	"mcploupe/assets"
	"mcploupe/internal/core/about"
	"mcploupe/internal/core/process"
	"mcploupe/views/widget"
)

var icon = fyne.NewStaticResource("icon.png", assets.Icon)

// Run opens the window on a server or a capture, if one is given, and returns
// when it has been closed and every server has ended.
func Run(ctx context.Context, server *target.Target, capturePath string) error {
	dir, err := home.Find()
	if err != nil {
		return fmt.Errorf("could not find a folder for captures and settings (%w): set MCPLOUPE_HOME", err)
	}
	if err := checkDisplay(); err != nil {
		return err
	}
	process.AdoptLoginPath()
	keepHeapTight()
	// One more processor keeps the UI thread from queuing behind background work: the "longest stall" rows of make bench.
	runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 1)
	toolkit := newToolkit()

	// The server starts, and the fonts load, while the system opens the window.
	model := app.New(dir, fyne.Do)
	defer model.Close()
	switch {
	case server != nil:
		model.Add(*server)
	case capturePath != "":
		model.OpenCapture(capturePath)
	default:
		model.Resume()
	}
	applyAppearance(toolkit, model.Saved.Layout.Appearance)
	toolkit.scale.zoom = model.Saved.Layout.Zoom.Factor()
	native := newNativeWindow(toolkit, model.Saved.Layout)
	fontsLoaded := widget.LoadFonts()
	model.UI.DeliverDuring(func() { showEmpty(toolkit, native) })
	<-fontsLoaded

	w := newWindow(toolkit, native, model, fyne.Do, new(nativeFiles))
	w.scale = toolkit.scale
	w.beforeFrame = (&pacer{post: fyne.Do}).drawing
	if local, _ := model.Local(); local != nil && server == nil {
		w.focus(w.bar.line) // a newcomer's next step is to paste a server
	}
	model.UI.Deliver()
	model.FindImports()
	model.WatchTaps()
	stopWaiting := context.AfterFunc(ctx, func() { fyne.Do(w.quit) })
	defer stopWaiting()
	toolkit.Run()
	return nil
}

func newToolkit() stillToolkit {
	fyneapp.SetMetadata(fyne.AppMetadata{
		Name: about.Name, Version: about.Version, Icon: icon,
		// With this variable, which the end-to-end tests set, Fyne reports calls from the wrong thread.
		Migrations: map[string]bool{"fyneDo": os.Getenv("MCPLOUPE_THREAD_CHECKS") == ""},
	})
	// In a macOS bundle, GLFW would change the working directory, and so the meaning of a server's relative paths.
	glfw.InitHint(glfw.CocoaChdirResources, glfw.False)
	// With an ID, Fyne would write a preferences file that nothing uses.
	plain := fyneapp.NewWithID("")
	toolkit := stillToolkit{plain, newScaling(takeUserScale(plain.Settings()))}
	fyne.SetCurrentApp(toolkit)
	toolkit.SetIcon(icon)
	widget.DeferEmoji()
	return toolkit
}

// checkDisplay runs before Fyne, which panics if it cannot open the display.
func checkDisplay() error {
	if displayOpens() {
		return nil
	}
	const hint = "The commands work without a display: see mcploupe --help"
	return fmt.Errorf("could not open the window: no display (DISPLAY is %q). %s", os.Getenv("DISPLAY"), hint)
}
