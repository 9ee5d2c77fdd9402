package views

import (
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"
	"go.uber.org/goleak"

	"mcploupe/app"
	"mcploupe/app/catalog"
	"mcploupe/app/home"
	"mcploupe/app/target"
	"mcploupe/internal/dev/mcptest"
	"mcploupe/views/widget"
)

func TestMain(m *testing.M) { mcptest.Main(m, goleak.IgnoreCurrent()) }

// user drives a window in Fyne's test driver, and reads what is painted in it.
type user struct {
	*window
	t  *testing.T
	ui mcptest.UIThread
	// file is the answer to the next file dialog.
	file string
}

func newUser(t *testing.T) *user {
	u := &user{t: t, ui: mcptest.NewUIThread()}
	toolkit, model := test.NewTempApp(t), app.New(home.Dir(t.TempDir()), u.ui.Post)
	applyAppearance(toolkit, model.Saved.Layout.Appearance)
	u.window = newWindow(toolkit, newNativeWindow(toolkit, model.Saved.Layout), model, u.ui.Post, u)
	t.Cleanup(u.app.Close)
	u.native.Resize(fyne.NewSize(1440, 900))
	return u
}

func (u *user) choose(_, _ string, chosen func(string, error)) { chosen(u.file, nil) }

func connected(t *testing.T, behaviour mcptest.Behaviour) *user {
	u, process, server := newUser(t), mcptest.Stdio(behaviour), target.Default()
	server.Command, server.Env = process.Command, process.Env
	u.app.Add(server)
	u.sees("Returns its arguments")
	return u
}

// top is the dialog in front, or else the window's content.
func (u *user) top() fyne.CanvasObject {
	if overlay := u.native.Canvas().Overlays().Top(); overlay != nil {
		return overlay
	}
	return u.native.Content()
}

type textPainter interface {
	TextOf(fyne.CanvasObject) string
}

func painted(object fyne.CanvasObject) string {
	var painter textPainter
	var children []fyne.CanvasObject
	switch object := object.(type) {
	case *canvas.Text:
		return strings.TrimSpace(object.Text) + " "
	case *fyne.Container:
		children = object.Objects
	case fyne.Widget:
		children = test.WidgetRenderer(object).Objects()
		painter, _ = test.WidgetRenderer(object).(textPainter)
	}
	var text strings.Builder
	for _, child := range children {
		if _, drawn := child.(*canvas.Raster); drawn && painter != nil {
			text.WriteString(strings.TrimSpace(painter.TextOf(child)) + " ")
		} else if child.Visible() {
			text.WriteString(painted(child))
		}
	}
	return text.String()
}

// screen is all the text in view. Asking for the size lays out what the real driver would before a frame.
func (u *user) screen() string {
	widget.Walk(u.top(), func(object fyne.CanvasObject) bool { return object.MinSize().Width < 0 })
	return painted(u.top())
}

func (u *user) sees(parts ...string) {
	u.t.Helper()
	defer func() {
		if u.t.Failed() {
			u.t.Log(u.screen())
		}
	}()
	for _, part := range parts {
		u.ui.Until(u.t, part, func() bool { return strings.Contains(u.screen(), part) })
	}
}

func (u *user) press(label string) {
	u.t.Helper()
	u.ui.Until(u.t, "the button "+label, func() bool {
		return widget.Walk(u.top(), func(object fyne.CanvasObject) bool {
			button, ok := object.(*widget.Button)
			if !ok || button.Text != label {
				return false
			}
			test.Tap(button)
			return true
		})
	})
}

// ctrl presses a key with Ctrl, which only the main menu hears.
func (u *user) ctrl(key fyne.KeyName) {
	u.t.Helper()
	for _, menu := range u.native.MainMenu().Items {
		for _, item := range menu.Items {
			if shortcut, ok := item.Shortcut.(*desktop.CustomShortcut); ok && shortcut.KeyName == key && shortcut.Modifier != 0 {
				item.Action()
				return
			}
		}
	}
	u.t.Fatalf("no menu item has Ctrl+%s", key)
}

func (u *user) key(name fyne.KeyName) {
	if focused := u.native.Canvas().Focused(); focused != nil {
		focused.TypedKey(&fyne.KeyEvent{Name: name})
	} else {
		u.typedKey(&fyne.KeyEvent{Name: name})
	}
}

func (u *user) write(text string) {
	for _, char := range text {
		u.native.Canvas().Focused().TypedRune(char)
	}
}

// jump first waits for the lists, which reach the log before they reach the palette.
func (u *user) jump(name string) {
	if entry := u.app.Current; entry != nil && entry.Client != nil && entry.Paused() == nil {
		loading := func(list *catalog.Catalog) bool { return list.Loading }
		u.ui.Until(u.t, "the lists", func() bool { return !slices.ContainsFunc(entry.Client.Catalogs.All(), loading) })
	}
	u.ctrl(fyne.KeyK)
	u.write(name)
	u.key(fyne.KeyReturn)
}

func (u *user) runTool(name string) {
	u.jump(name)
	u.ctrl(fyne.KeyReturn)
}
