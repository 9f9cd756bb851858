// Yuyi is a workbench for word meaning in English and Traditional Chinese.
package main

import (
	"os"

	"yuyi/internal/cli"
)

func main() { os.Exit(cli.Main()) }
