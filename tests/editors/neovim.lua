-- Edits a listing as a person would, and checks what Neovim's own client makes of the server's answers.

local function expect(what, read, expected)
  vim.wait(20000, function() return vim.deep_equal(read(), expected) end)
  assert(vim.deep_equal(read(), expected), what .. ": " .. vim.inspect(read()))
  print(what .. ": as expected\n")
end

local function diagnostics()
  return vim.tbl_map(function(found)
    local text = vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})
    return { text[1], found.message }
  end, vim.diagnostic.get(0))
end

local function ask(method)
  local answers = vim.lsp.buf_request_sync(0, method, vim.lsp.util.make_position_params(0, "utf-16"), 20000)
  return select(2, next(answers)).result
end

-- It has Windows line ends, and letters of two and four bytes before the places that matter.
vim.fn.writefile({
  "algorithme a\r",
  "message Salut(k)\r",
  "# Le plus grand vu.\r",
  "var élu = 0\r",
  'quand "🙂" élu = 0 et élus = 0: envoyer Salut(élu) à voisins\r',
  "sur Salut(k): élu := k\r",
}, "a.jeton")
vim.cmd("filetype on | edit a.jeton")
expect("a diagnostic", diagnostics, { { "élus", "nom inconnu : `élus`\nvouliez-vous écrire `élu` ?" } })
vim.cmd("%s/élus/élu/")
expect("none, once it is mended and before it is saved", diagnostics, {})

vim.cmd("call cursor(5, 1) | call search('(\\zsélu')")
expect("a hover", function() return ask("textDocument/hover").contents.value end, "# Le plus grand vu.\nvar élu = 0\nélu : entier")
vim.lsp.buf.definition()
expect("a definition", function() return vim.api.nvim_win_get_cursor(0) end, { 4, 4 })

vim.cmd("call cursor(5, 1) | call search('envoyer \\zs')")
local function labels()
  return vim.tbl_map(function(item) return item.label end, ask("textDocument/completion"))
end
expect("a completion", labels, { "Salut" })

local client = vim.lsp.get_clients()[1]
client:stop()
expect("a shutdown", function() return #vim.lsp.get_clients() end, 0)
