package views

import (
	"time"

	"mcploupe/app/load"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

const (
	// plotLeft is the room for the latency axis, and plotLabel the height of a row of labels.
	plotLeft  = 64
	plotLabel = 16
	// plotTop leaves room for the legend and for the marks of errors.
	plotTop = 2 * plotLabel
)

// paintLoadPlot draws latency over time: a bar for each step, with its mean inside its slowest call.
func paintLoadPlot(p *widget.Painter, report load.Report) {
	bottom := p.Height - plotLabel
	height := bottom - plotTop
	width := p.Width - plotLeft
	p.Height = plotLabel
	paintLoadLegend(p)
	for _, share := range []float32{0, 0.5, 1} {
		p.Box(widget.Box{X: plotLeft, Y: bottom - share*height, Width: width, Height: 1, Fill: widget.Line})
	}
	if report.MaxNS > 0 {
		paintLoadBars(p, report, bottom)
		paintLoadScales(p, report, bottom)
	}
	p.Top = bottom
	const title = "Time since the start"
	p.Text(plotLeft+(width-widget.Small.Width(title))/2, p.Width, title, widget.Small)
}

func paintLoadLegend(p *widget.Painter) {
	p.Text(0, plotLeft, "Latency", widget.Small)
	x := p.TextRight(p.Width, "errors", widget.Small)
	x = p.TextRight(x-4, "✗", widget.Code.In(widget.Danger))
	x = p.TextRight(x-12, "slowest", widget.Small)
	p.Box(widget.Box{X: x - 12, Y: 4, Width: 8, Height: 8, Fill: widget.Slate})
	x = p.TextRight(x-24, "mean", widget.Small)
	p.Box(widget.Box{X: x - 12, Y: 4, Width: 8, Height: 8, Fill: widget.Accent})
}

func paintLoadBars(p *widget.Painter, report load.Report, bottom float32) {
	pitch := (p.Width - plotLeft) / float32(len(report.Points))
	for i, point := range report.Points {
		if point.Calls == 0 {
			continue
		}
		left := float32(int(plotLeft + float32(i)*pitch))
		bar := func(latency time.Duration, fill widget.Color) {
			height := max(1, (bottom-plotTop)*float32(latency)/float32(report.MaxNS))
			p.Box(widget.Box{X: left, Y: bottom - height, Width: float32(int(max(1, pitch-1))), Height: height, Fill: fill})
		}
		p.Top = 0
		bar(point.Max, widget.Slate)
		bar(point.Mean(), widget.Accent)
		if point.Errors > 0 {
			p.Top = plotLabel
			p.Text(left, left+plotLabel, "✗", widget.Code.In(widget.Danger))
		}
	}
}

func paintLoadScales(p *widget.Painter, report load.Report, bottom float32) {
	p.Top = plotTop - plotLabel/2
	p.TextRight(plotLeft-8, human.Duration(time.Duration(report.MaxNS)), widget.Small)
	p.Top = (plotTop + bottom - plotLabel) / 2
	p.TextRight(plotLeft-8, human.Duration(time.Duration(report.MaxNS/2)), widget.Small)
	p.Top = bottom - plotLabel/2
	p.TextRight(plotLeft-8, "0", widget.Small)
	p.Top = bottom
	p.Text(plotLeft, p.Width, "0", widget.Small)
	span := time.Duration(report.StepNS) * time.Duration(len(report.Points))
	p.TextRight(p.Width, human.Duration(span), widget.Small)
}
