-- What a user does in Neovim, after the set-up of docs/editor.md. It prints what they would see, as JSON.
local seen, messages = {}, {}

local function wait(what, read)
  local result
  assert(vim.wait(60000, function() result = read(); return result and true or false end, 20), 'Waited in vain for ' .. what)
  return result
end

local function meter(other)
  return wait('the meter', function()
    local text = vim.api.nvim_eval_statusline("%{get(b:,'kubefit','')}", {}).str
    return text ~= '' and text ~= other and text
  end)
end

local function choose(pattern)
  local titles
  vim.ui.select = function(items, options, on_choice)
    titles = vim.tbl_map(options.format_item, items)
    for index, title in ipairs(titles) do
      if title:find(pattern) then return on_choice(items[index], index) end
    end
  end
  vim.lsp.buf.code_action()
  return wait('the code actions', function() return titles end)
end

vim.notify = function(message) table.insert(messages, message) end
vim.lsp.handlers['window/showMessage'] = function(_, params) table.insert(messages, params.message) end

vim.cmd.edit('chart/Chart.yaml')
seen.release = meter()

vim.cmd.edit('crd.yaml')
seen.before = meter()
local finding = wait('a diagnostic', function() return vim.diagnostic.get(0, { severity = 'ERROR' })[1] end)
seen.code = finding.code
seen.hint = wait('a hint', function() return vim.lsp.inlay_hint.get({ bufnr = 0 })[1] end).inlay_hint.label

vim.api.nvim_win_set_cursor(0, { finding.lnum + 1, finding.col })
seen.actions = choose('^Fit')
seen.after = meter(seen.before)
seen.message = wait('a message', function() return messages[1] end)
seen.windows = wait('a second window', function()
  local windows = vim.api.nvim_list_wins()
  local function name(window) return vim.fs.basename(vim.api.nvim_buf_get_name(vim.api.nvim_win_get_buf(window))) end
  return #windows > 1 and vim.tbl_map(name, windows)
end)
vim.cmd('silent wall')

io.stdout:write(vim.json.encode(seen))
