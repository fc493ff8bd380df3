#include "tuning/constraint.hpp"

#include "experiment/scalars.hpp"

#include <dlfcn.h>
#include <sched.h>

#include <array>
#include <cmath>
#include <map>

namespace assay::host {
namespace {

bool is_in_word(unsigned char letter) {
  return std::isalnum(letter) != 0 || letter == '_' || letter == '.';
}

// The next word, quoted text or operator.
std::string_view first_token(std::string_view text) {
  if (text[0] == '"' || text[0] == '\'') {
    const std::size_t close = text.find(text[0], 1);
    return close == std::string_view::npos ? text.substr(0, 1) : text.substr(0, close + 1);
  }
  if (is_in_word(text[0]))
    return text.substr(0, std::ranges::find_if_not(text, is_in_word) - text.begin());
  for (const std::string_view pair : {"==", "!=", "<=", ">=", "&&", "||", "**", "//", "<<", ">>"})
    if (text.starts_with(pair)) return pair;
  return text.substr(0, 1);
}

std::unique_ptr<Formula> new_formula(const fs::path& prefix) {
  cpu_set_t cores;
  const bool has_cores = sched_getaffinity(0, sizeof cores, &cores) == 0;
  void* library = dlopen((prefix / "lib/assay/formula.so").c_str(), RTLD_NOW);
  if (library == nullptr) fail("the rules cannot be read: {}", dlerror());
  // Workers would inherit what OMP_PROC_BIND has just done to this thread.
  if (has_cores) sched_setaffinity(0, sizeof cores, &cores);
  return std::unique_ptr<Formula>(
      reinterpret_cast<decltype(&assay_new_formula)>(dlsym(library, "assay_new_formula"))());
}

}  // namespace

Constraint::Constraint(const Node& expression, const PluginInfo& plugin, const fs::path& prefix)
    : at_(expression.at), written_(expression.scalar()), formula_(new_formula(prefix)) {
  constexpr std::size_t longest = 2000;
  if (written_.size() > longest) at_.reject("a rule may have up to {} characters", longest);
  const std::string text = translate(plugin);
  values_.resize(names_.size());
  const Formula::Mistake mistake = formula_->read(text.c_str(), values_.data(), values_.size());
  if (mistake == Formula::Mistake::none) return;
  constexpr std::array causes{
      "", "a bracket is never closed; in a list, a rule with a comma needs quotes",
      "it ends too early", "join conditions with 'and', not with a comma",
      "it needs one operator between each two values, and matching brackets"};
  at_.reject("cannot read the rule '{}': {}", written_,
             causes.at(static_cast<std::size_t>(mistake)));
}

// Into a Formula's words. It refuses what that would read otherwise than C or Python.
std::string Constraint::translate(const PluginInfo& plugin) {
  const std::map<std::string, const char*, std::less<>> synonyms{
      {"and", "&&"}, {"or", "||"},  {"not", "~"},  {"!", "$"},     {"**", "^"},
      {"//", "@"},   {"true", "1"}, {"True", "1"}, {"false", "0"}, {"False", "0"}};
  const Names functions{"abs", "ceil", "floor", "log2", "max", "min", "sqrt"};
  const Names comparisons{"==", "!=", "<", "<=", ">", ">="};
  const Names separators{"&&", "||", "?", ":", ","};
  const Names arithmetic{"+", "-", "*", "/", "%", "^", "(", ")"};
  std::string translated;
  std::vector<bool> has_compared{false};  // Within each open bracket.
  for (std::string rest = trim(written_); !rest.empty();) {
    std::string token(first_token(rest));
    rest = trim(rest.substr(token.size()));
    const bool is_number =
        std::isdigit(static_cast<unsigned char>(token[0])) != 0 || token[0] == '.';
    const auto number_of = [](Names& known, const std::string& item) {
      append_new(known, {item});
      return std::to_string(std::ranges::find(known, item) - known.begin());
    };
    const ParameterInfo* named = find_named(plugin.parameters, token);
    const bool is_quoted = token.size() > 1 && contains(std::string_view("\"'"), token[0]);
    const auto is_equality = [&](const char* sign) {
      return rest.starts_with(sign) || trim(translated).ends_with(sign);
    };
    if ((is_quoted || (named != nullptr && named->type >= Type::text)) && !is_equality("==") &&
        !is_equality("!="))
      at_.reject("{} is text, which can only be compared with == or !=", token);
    if (const auto synonym = synonyms.find(token); synonym != synonyms.end()) {
      token = synonym->second;
    } else if (is_quoted) {
      token = number_of(texts_, token.substr(1, token.size() - 2));
    } else if (is_number) {
      const bool is_hex = lower_case(token).starts_with("0x");
      if (!is_hex && lower_case(token).ends_with('e') && rest.size() > 1) {  // A signed exponent.
        const std::size_t length = 1 + first_token(std::string_view(rest).substr(1)).size();
        token += rest.substr(0, length);
        rest = trim(rest.substr(length));
      }
      Node number;
      number.kind = Node::Kind::scalar;
      number.at = at_;
      number.text = token;
      token = to_text(is_hex ? Value(read_integer(number)) : Value(read_real(number)));
    } else if (contains(functions, token) && rest.starts_with('(')) {
      translated += token;
      continue;
    } else if (is_in_word(token[0])) {
      Names known = names_of(plugin.parameters);
      known.emplace_back("seed");
      if (!contains(known, token) && contains(Names{"in", "if", "else", "is"}, token))
        at_.reject("a rule cannot have '{}'; write a == 1 or a == 2, and a ? b : c", token);
      if (!contains(known, token)) at_.reject("{}", unknown_name("parameter", token, known));
      token = "v" + number_of(names_, token);
    } else if (token == "=") {
      at_.reject("'=' would assign; compare with '=='");
    } else if (!contains(comparisons, token) && !contains(separators, token) &&
               !contains(arithmetic, token)) {
      at_.reject("cannot read the rule '{}': it cannot have what starts at '{}'", written_,
                 excerpt(token + rest));
    }
    if (token == "(") has_compared.push_back(false);
    if (token == ")" && has_compared.size() > 1) has_compared.pop_back();
    if (contains(separators, token)) has_compared.back() = false;
    if (contains(comparisons, token)) {
      if (has_compared.back()) at_.reject("comparisons cannot be chained; write a < b and b < c");
      has_compared.back() = true;
    }
    translated += token + ' ';
  }
  if (translated.empty()) at_.reject("this rule is empty");
  // A misspelt text would quietly equal nothing.
  Names choices;
  for (const ParameterInfo& parameter : plugin.parameters) {
    if (!contains(names_, parameter.name) || parameter.type < Type::text) continue;
    if (parameter.choices.empty()) return translated;
    append_new(choices, parameter.choices);
  }
  for (const std::string& text : texts_) {
    if (choices.empty()) at_.reject("'{}' is in quotes, but no parameter here is text", text);
    if (!contains(choices, text)) at_.reject("{}", unknown_name("choice", text, choices));
  }
  return translated;
}

void Constraint::set(std::size_t index, const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) {
    append_new(texts_, {*text});
    values_[index] = static_cast<double>(std::ranges::find(texts_, *text) - texts_.begin());
  } else if (const auto* integer = std::get_if<std::int64_t>(&value)) {
    values_[index] = static_cast<double>(*integer);
  } else if (const auto* real = std::get_if<double>(&value)) {
    values_[index] = *real;
  } else if (is_set(value)) {
    values_[index] = std::get<bool>(value) ? 1 : 0;
  } else {
    at_.reject("this rule needs '{}', which is given no value", names_[index]);
  }
}

bool Constraint::holds() {
  const double result = formula_->value();
  return result != 0 && !std::isnan(result);
}

}  // namespace assay::host
