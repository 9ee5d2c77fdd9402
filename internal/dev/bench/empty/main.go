// Command empty is the least that a Fyne window can do: it shows one line of text, which typing changes.
// The benchmark compares our window with it.
package main

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
)

func main() {
	window := app.New().NewWindow("Empty")
	text := canvas.NewText("An empty window", color.Gray{Y: 128})
	window.Canvas().SetOnTypedRune(func(char rune) {
		text.Text += string(char)
		text.Refresh()
	})
	window.SetContent(container.NewVBox(text))
	window.Resize(fyne.NewSize(1280, 800)) // the first size of our window
	window.ShowAndRun()
}
