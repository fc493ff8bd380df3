#include "problem/key_file.hpp"

#include "support/catch.hpp"
#include "support/sandbox.hpp"

using namespace cuckoo;

namespace {

using Numbers = std::vector<std::uint64_t>;

Numbers keys_in(const std::string& text, const std::string& column = "", bool hex = false,
                int bits = 64) {
  return read_keys(Sandbox().write("k.csv", text), {column, "keys_column", hex, bits});
}

}  // namespace

TEST_CASE("key lists as people save them", "[cuckoo]") {
  const std::string text = GENERATE(
      as<std::string>(), "0\n1234\n255\n", "0\r\n1234\r\n255",
      "\xEF\xBB\xBF"
      "0\n\n 1234 \n0xFF\n",
      "# made by hand\n0\n# more\n0X4d2\n+0255\n", "user_id\n0\n1234\n255\n",
      "Column1\n0\n1234\n255\n", "Our users\n\nuser id\n0\n1234\n255\n", "\"0\"\n\"1,234\"\n'255\n",
      "0,\n1234,\n255,\n", "0;;\n1 234;;\n255;;\n", "name,Key\na,0\n\"b, c\",1234\nd,255\n",
      "Export,2024\nkey;n\n0;7\n1234;7\nkey;n\n255;7\n", "n\tkeys\n1\t0.0\n2\t1234.00\n3\t255,0\n",
      ",0\n0,0\n1,1234\n2,255\n", "key,weight\n-,kg\n0,1\n1234,2\n255,3\n",
      "users_2024\nid\n0\n1234\n255\n", "shop,key\nShell,0\nEsso,1234\nTotal,255\n",
      "# n key\n1 0\n2   1234\n3 255\n",
      "0.000000000000000000e+00\n1.234000000000000000e+03\n2.55E+02\n");
  CAPTURE(text);
  CHECK(keys_in(text) == Numbers{0, 1234, 255});
}

TEST_CASE("a key list keeps its order, its repeats and all 64 bits", "[cuckoo]") {
  CHECK(keys_in("18446744073709551615\n9007199254740993\n0xffffffffffffffff") ==
        Numbers{UINT64_MAX, 9007199254740993, UINT64_MAX});
  CHECK(keys_in("id\nff\n10\n0x1e5\n", "", true) == Numbers{255, 16, 0x1E5});
  CHECK(keys_in("ff\n10\n", "", true) == Numbers{255, 16});
  CHECK(keys_in("1\n2\n4\n7\n") == Numbers{1, 2, 4, 7});
  CHECK(keys_in("V1\n2\n", "v1") == Numbers{2});
  CHECK(keys_in("4294967295", "", false, 32) == Numbers{UINT32_MAX});
}

TEST_CASE("the column of keys is chosen by name or number", "[cuckoo]") {
  CHECK(keys_in("key,Order ID\n1,5\n2,6\n", "order id") == Numbers{5, 6});
  CHECK(keys_in("a,b\n1,5\n2,6\n", "2") == Numbers{5, 6});
  CHECK(keys_in("1 5\n2 6\n", "1") == Numbers{1, 2});
  CHECK(keys_in("Users 2024\nx y;5;\nz;6;more\n", "2") == Numbers{5, 6});
  CHECK(keys_in(",0\n0,5\n1,6\n", "2") == Numbers{5, 6});
  CHECK(read_keys(Sandbox().write("q.csv", "key,query\n1,2\n"), {"", "queries_column"}) ==
        Numbers{2});
}

TEST_CASE("a bad key list is refused with the line and the cause", "[cuckoo]") {
  const auto [text, column, cause] = GENERATE(table<std::string, std::string, std::string>({
      {"", "", "k.csv:1: found no numbers"},
      {"key\n", "", "no keys below this header"},
      {"1\n-2\n", "", "k.csv:2: '-2' is negative"},
      {"-1\n2\n", "", "k.csv:1: '-1' is negative"},
      {"1\n2.5\n", "", "'2.5' is not a whole number"},
      {"1.000\n", "", "may be a fraction"},
      {"1\n12,34\n", "", "k.csv:2:"},
      {"1.23457E+11\n", "", "lost digits"},
      {"9007199254740994.0\n", "", "lost digits"},
      {"18446744073709551616\n", "", "does not fit in 64 bits"},
      {"deadbeef\n12\n", "", "k.csv:1: 'deadbeef' is not a decimal number; if the keys are hex"},
      {"0x\n", "", "is not hexadecimal"},
      {"12x\n13\n", "", "k.csv:1: '12x' is not a whole number"},
      {"1\n2\nkey\n3\n", "", "k.csv:1: this is data, but the header is on line 3"},
      {"U1001\n1002\n", "", "k.csv:1: 'U1001' is no number, but may be a key"},
      {"id\nU1001\nU1002\n1003\n", "", "k.csv:3: 'U1002' is no number"},
      {"U1001,a\n1002,b\n", "1", "k.csv:1: 'U1001' is no number"},
      {"city,key\na,11\nb,23\nTotal,34\n", "", "k.csv:4: this row holds the totals"},
      {"key,city\n11,a\n23,b\n34,Grand Total:\n", "", "k.csv:4: this row holds the totals"},
      {"city,key\nSum,34\na,11\nb,23\n", "", "k.csv:2: this row holds the totals"},
      {"city,key\na,11\nb,23\nTotal,2\n", "", "k.csv:4: this row holds the totals"},
      {"city,key\na,11\nb,23\nc,5\n,39\n", "", "k.csv:5: this row holds the totals"},
      {"0,1\n5,6\n", "2", "k.csv:1: this row may be pandas' header"},
      {"1\n#N/A\n", "", "k.csv:2: '#N/A'"},
      {"a,b\n1,2\n", "", "k.csv:1: this table has 2 columns, and no header names 'key'"},
      {"1,234\n", "", "give a name or a number as keys_column"},
      {"key,key\n1,2\n", "", "more than one column"},
      {"n,key\n1,2\n3,\n", "", "k.csv:3: the key is missing"},
      {"n,key\n1,2,345\n", "", "is a separator inside a value?"},
      {"a,b\n1,2\n", "c", "found no column 'c'"},
      {"a,b\n1,2\n", "3", "k.csv:2: the key is missing"},
      {"id,type\n5,query\n6,1\n", "", "k.csv:1: this table has 2 columns"},
      {"a,10\nb,key\nc,5\n", "", "k.csv:1: this is data"},
      {"id,text\n1,hello\n2,lost my key again\n3,room no 12 please\n", "", "k.csv:1: this table"},
      {"name,user\nAnn,x\nBob,\nCy,7\n", "2", "k.csv:2: 'x'"},
      {"name,id\nSmith, 3,5\n", "2", "3 fields, not 2"},
      {"ff\n10\n", "", "k.csv:1: 'ff'"},
      {"1\n" + std::string(39, 'x') + "é\n", "", "x' is not a whole number"},
      {"NaN\n5\n", "", "k.csv:1: 'NaN'"},
      {"$5\n6\n", "", "k.csv:1: '$5'"},
      {"\"5\n6\n", "", "k.csv:1: a quote is never closed"},
      {"1,\n2,5\n", "2", "k.csv:1: the key is missing"},
  }));
  CAPTURE(text);
  CHECK_THROWS_WITH(keys_in(text, column), Says(cause));
  CHECK_THROWS_WITH(keys_in("4294967296", "", false, 32), Says("set key_bits to 64"));
}
