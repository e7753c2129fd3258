package shell

import (
	"strings"

	"github.com/aqsh-db/aqsh/parser"
)

// ANSI styles, from the eight colours that suit both dark and light terminals.
const (
	stylePrompt  = "1"
	styleKeyword = "1;34"
	styleString  = "32"
	styleNumber  = "35"
	styleComment = "2"
	styleInvalid = "1;31"
)

func paint(style, text string) string { return "\x1b[" + style + "m" + text + "\x1b[0m" }

// highlighted returns the style that colours a line by its tokens. The line
// begins inside whatever opener opens.
func highlighted(opener string) style {
	return func(line string) string {
		text := opener + line
		var b strings.Builder
		done := len(opener)
		for token := range parser.Tokens(text) {
			start, end := max(done, token.Offset), token.Offset+len(token.Text)
			if s := styleOf(token); s != "" && end > start {
				b.WriteString(text[done:start] + paint(s, text[start:end]))
				done = end
			}
		}
		return b.String() + text[done:]
	}
}

func styleOf(token parser.Token) string {
	switch {
	case token.Kind == parser.Word && isKeyword(token.Text), token.Kind == parser.Directive:
		return styleKeyword
	case token.Kind == parser.Comment, token.Kind == parser.Unclosed && strings.HasPrefix(token.Text, "/*"):
		return styleComment
	case token.Kind == parser.String, token.Kind == parser.Unclosed:
		return styleString
	case token.Kind == parser.Number:
		return styleNumber
	case token.Kind == parser.Invalid && token.Text[0] >= 0x80: // a curly quote, say
		return styleInvalid
	}
	return ""
}

// leftOpen returns the characters that open the string or comment in which text
// ends, if it does.
func leftOpen(text string) string {
	for token := range parser.Tokens(text) {
		if token.Kind != parser.Unclosed {
			continue
		}
		quote := strings.IndexAny(token.Text, `'"*`) + 1
		if strings.ContainsAny(token.Text[:quote], "qQ") && quote < len(token.Text) {
			return token.Text[:quote] + string([]rune(token.Text[quote:])[:1]) + " "
		}
		return token.Text[:quote] + " "
	}
	return ""
}
